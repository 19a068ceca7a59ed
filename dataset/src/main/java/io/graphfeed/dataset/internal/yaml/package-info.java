/** Reads YAML as plain text, lists and mappings, with errors that name the line. */
package io.graphfeed.dataset.internal.yaml;
