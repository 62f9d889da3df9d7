/** `otherwise` says what to do where the browser has no clipboard. */
export async function copyText(text: string, otherwise: string): Promise<void> {
  if (!isSecureContext) throw new Error(`Without HTTPS the page cannot copy for you. ${otherwise}`);
  await navigator.clipboard.writeText(text);
}
