/** Host threads and the files that they read, for both back ends. Not public API. */
package io.graphfeed.loader.internal.host;
