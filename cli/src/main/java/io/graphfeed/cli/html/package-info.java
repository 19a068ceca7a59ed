/** The page of {@code inspect --html}. The notebooks share its markup and degrees. */
package io.graphfeed.cli.html;
