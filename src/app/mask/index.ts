export async function maskDroppedFiles(files: readonly File[]): Promise<void> {
  await (await import('./store.ts')).addFiles(files);
}
