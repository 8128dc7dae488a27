import './ui/theme.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App.tsx';
import { start } from './shell/start.ts';

void start().then(() => createRoot(document.getElementById('root')!).render(<App />));
