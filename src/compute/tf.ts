// TensorFlow.js as the lab uses it: the core operations with their gradients, at a third of the full package's size.
// The core must load first, since it defines the flags that registering a gradient reads.
import '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-core/dist/register_all_gradients';

export * from '@tensorflow/tfjs-core';
