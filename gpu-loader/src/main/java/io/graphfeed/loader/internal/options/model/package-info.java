/** How an option is declared, read from text or JSON, and named in messages. */
package io.graphfeed.loader.internal.options.model;
