type Receiver = (files: readonly File[]) => Promise<void>;

let receiver: Receiver;

/** The shell knows every kind of file, and says here at start-up where files go. */
export const receiveFilesWith = (receive: Receiver): void => void (receiver = receive);

/** Does with picked files what dropping them on the page would. */
export const takeFiles: Receiver = (files) => receiver(files);
