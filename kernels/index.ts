// AssemblyScript. Each kernel's contract is in src/learning/tensor/kernels.ts.
export { adam, sumSquares } from "./adam";
export { activate, activateGradient, addBlock, dropout, fill, multiply } from "./elementwise";
export { gemm } from "./gemm";
export { gru, gruGradient } from "./gru";
export { gatherScatter, linkDots, windowMax } from "./sparse";
