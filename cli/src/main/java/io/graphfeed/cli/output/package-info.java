/** What several commands print, as text or JSON, and their temporary folders. */
package io.graphfeed.cli.output;
