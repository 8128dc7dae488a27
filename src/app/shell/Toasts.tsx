import { type ReactNode, useEffect } from 'react';
import { Button, Icon } from '../ui/index.ts';
import { type Alert, dismiss, useAlerts } from '../ui/alerts.ts';
import { useMessages } from './messages.ts';
import styles from './overlays.module.css';

const NOTICE_MS = 7000;

function Toast({ alert }: { alert: Alert }): ReactNode {
  const t = useMessages();
  const { tone, message, action } = alert;
  useEffect(() => {
    if (alert.tone === 'error') return undefined;
    const timer = setTimeout(dismiss, NOTICE_MS, alert);
    return () => clearTimeout(timer);
  }, [alert]);
  return (
    <div className={styles.toast} data-tone={tone}>
      <p role={tone === 'error' ? 'alert' : 'status'}>{message}</p>
      {action && <Button onClick={() => (dismiss(alert), action.run())}>{action.label}</Button>}
      <Button variant="quiet" aria-label={t.dismiss} onClick={() => dismiss(alert)}>
        <Icon name="close" />
      </Button>
    </div>
  );
}

export function Toasts(): ReactNode {
  const alerts = useAlerts((state) => state.alerts);
  return (
    <div className={styles.toasts}>
      {alerts.map((alert) => (
        <Toast key={alert.message} alert={alert} />
      ))}
    </div>
  );
}
