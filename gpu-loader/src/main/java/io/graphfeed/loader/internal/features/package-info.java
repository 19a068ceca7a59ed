/**
 * Reads feature rows into host memory, for both back ends. To add a place that rows can come from,
 * implement {@code RowSource}, name it in {@code RowSources}, and add it to {@code
 * RowSourceContractTest}.
 */
package io.graphfeed.loader.internal.features;
