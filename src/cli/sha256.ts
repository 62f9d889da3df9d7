// The command line's build puts this in place of @noble/hashes, which the page needs because plain HTTP has no Web Crypto.
// Node's own hash is many times faster, and every run checks its whole data set.
import { createHash, type Hash } from 'node:crypto';

export const sha256 = (bytes: Uint8Array): Uint8Array => sha256.create().update(bytes).digest();
sha256.create = (): Hash => createHash('sha256');
