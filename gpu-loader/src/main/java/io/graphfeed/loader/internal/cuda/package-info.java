/**
 * The CUDA back end, and the only package that sees JCuda. Not public API.
 *
 * <p>It uses the driver API and each device's primary context, and passes memory around as plain
 * addresses. Unless a method says otherwise, its caller has {@linkplain
 * io.graphfeed.loader.internal.cuda.driver.Gpu#enter entered} the GPU. The kernels are in {@code
 * src/main/cuda}.
 */
package io.graphfeed.loader.internal.cuda;
