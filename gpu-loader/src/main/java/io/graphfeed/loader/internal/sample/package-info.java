/**
 * The interface of a sampler, and the parts of a hop that all samplers share. Not public API.
 *
 * <p>To add a sampler, implement {@code SamplingMethod} in a package below this one, give it a
 * factory in the public {@code Sampler}, and add its scenarios and naive reference to the tests'
 * {@code SamplerContract}. A kernel is optional. Its {@code .cu} file is listed in {@code Kernels}.
 */
package io.graphfeed.loader.internal.sample;
