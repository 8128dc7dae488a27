import { keepDictionary } from '../dictionary/keeper.ts';
import { EXAMPLES, openExample } from '../document/examples.ts';
import { keepDocuments } from '../document/keeper.ts';
import { setTaggingOptions, untilOptionsArrive, useTaggingOptions } from '../document/options.ts';
import { startSelecting } from '../document/selection.ts';
import { findDocument, showDocument, useDocuments } from '../document/store.ts';
import { startTagging } from '../document/tagging.ts';
import { type Language, setLanguage, useLanguage } from '../i18n/index.ts';
import { useLatticePane } from '../lattice/store.ts';
import { keepModels } from '../models/keeper.ts';
import { startEngine } from '../models/store.ts';
import { keepForOffline } from '../offline/register.ts';
import { loadWordings } from '../problems/index.ts';
import { startKeeping } from '../storage/keeper.ts';
import { keepRecords, keepSetting, storedSetting } from '../storage/records.ts';
import { offerUnfinishedTraining } from '../train/stored.ts';
import { reportError } from '../ui/alerts.ts';
import { receiveFilesWith } from '../ui/files.ts';

function restoreSettings(): void {
  const language = storedSetting<Language>('language');
  if (language) setLanguage(language);
  keepSetting('language', useLanguage, ({ chosen }) => chosen);

  useLatticePane.setState({
    isClosed: storedSetting('latticeClosed') ?? false,
    textShare: storedSetting('textShare'),
  });
  keepSetting('textShare', useLatticePane, ({ textShare }) => textShare);
  keepSetting('latticeClosed', useLatticePane, ({ isClosed }) => isClosed);

  setTaggingOptions({ find: storedSetting('find'), document: storedSetting('ownNames') });
  keepSetting('find', useTaggingOptions, ({ find }) => find);
  keepSetting('ownNames', useTaggingOptions, ({ document }) => document);

  const shown = findDocument(storedSetting('activeId')!) ?? useDocuments.getState().documents[0];
  if (shown) showDocument(shown.id);
  else openExample(EXAMPLES[0]!);
  keepSetting('activeId', useDocuments, ({ activeId }) => activeId);
}

/** Wires the features together, and brings back the saved work. Importing a module subscribes to nothing. */
export async function start(): Promise<void> {
  addEventListener('unhandledrejection', ({ reason }) => reportError(reason));
  receiveFilesWith(async (files) => {
    const [{ sendFiles }] = await Promise.all([import('./drop.ts'), loadWordings()]);
    return sendFiles(files);
  });
  startTagging();
  startSelecting();

  keepRecords();
  keepDictionary();
  keepDocuments();
  await startKeeping();
  await untilOptionsArrive().catch(reportError);
  restoreSettings();
  keepModels();
  void offerUnfinishedTraining();

  const choice = { view: storedSetting('view'), chosen: storedSetting('chosen') };
  const started = startEngine(Object.fromEntries(Object.entries(choice).filter(([, value]) => value)));
  const followLink = async (): Promise<void> => {
    if (location.hash) await (await import('../lattice/link/link.ts')).openLink(started);
  };
  addEventListener('hashchange', followLink);
  void followLink();
  keepForOffline();
}
