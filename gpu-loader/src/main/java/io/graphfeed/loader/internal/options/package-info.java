/**
 * The loader's options as flags, SQL and Python give them, each declared once beside its rules.
 *
 * <p>To add one, declare an {@code Option} in the class of its group, list it in that class's
 * {@code ALL}, and pass it to the builder there. The command line's {@code GeneratedFilesTest} then
 * rewrites the command reference and Python's type hints.
 */
package io.graphfeed.loader.internal.options;
