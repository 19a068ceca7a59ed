/** Original node ids, whether numbers or text, in packed lists and hash tables. */
package io.graphfeed.preprocess.internal.ids;
