import './ui/theme.css';
import { createRoot } from 'react-dom/client';
import { EXAMPLES, openExample } from './document/examples.ts';
import { activeDocument } from './document/store.ts';
import { startEngine } from './models/store.ts';
import { keepForOffline } from './offline/register.ts';
import { reportError } from './ui/alerts.ts';
import { App } from './shell/App.tsx';
import { keepWork, restoreWork } from './storage/keeper.ts';

addEventListener('unhandledrejection', ({ reason }) => reportError(reason));

void restoreWork().then(({ view = 'entities', chosen }) => {
  if (!activeDocument()) openExample(EXAMPLES[0]!);
  void startEngine(chosen ? { view, chosen } : {});
  keepWork();
  keepForOffline();
  createRoot(document.getElementById('root')!).render(<App />);
});
