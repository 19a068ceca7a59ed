/**
 * Keeps a job that adds to a dataset from blanking its values or ignoring new ones. Not public API.
 */
package io.graphfeed.preprocess.internal.ledger;
