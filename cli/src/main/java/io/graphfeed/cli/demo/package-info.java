/** {@code demo}: generates a small graph, preprocesses it and loads it. */
package io.graphfeed.cli.demo;
