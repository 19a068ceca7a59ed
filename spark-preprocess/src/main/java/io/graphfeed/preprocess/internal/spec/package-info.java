/** What a job asks for, checked as far as that is possible without reading data. */
package io.graphfeed.preprocess.internal.spec;
