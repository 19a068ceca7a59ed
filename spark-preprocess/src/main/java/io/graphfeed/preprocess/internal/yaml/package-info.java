/** Opens a user's YAML files on any Hadoop file system. */
package io.graphfeed.preprocess.internal.yaml;
