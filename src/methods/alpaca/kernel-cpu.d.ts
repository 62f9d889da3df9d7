declare module '*/kernel.ts?cpu' {
  export const train: typeof import('./kernel').train;
  export const assess: typeof import('./kernel').assess;
}
