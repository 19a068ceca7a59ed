/**
 * The CUDA back end. Only this package and those below it see JCuda. Unless a method there says
 * otherwise, its caller has entered the GPU with {@code Gpu.enter}. The kernels are in {@code
 * src/main/cuda}.
 */
package io.graphfeed.loader.internal.cuda;
