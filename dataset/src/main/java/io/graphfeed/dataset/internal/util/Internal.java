package io.graphfeed.dataset.internal.util;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks what is public only for graphfeed's own modules, and may change in any release.
 *
 * <p>japicmp skips it. Javadoc reads no annotation, so its comment also needs the tag {@code
 * hidden}; without that, this name shows in the pages and {@code scripts/check-release} fails.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.CONSTRUCTOR, ElementType.METHOD, ElementType.FIELD})
public @interface Internal {}
