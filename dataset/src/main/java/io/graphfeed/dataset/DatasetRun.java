package io.graphfeed.dataset;

/**
 * One state of a dataset, as a job committed it.
 *
 * @param id begins with the time at which the job began, in UTC
 * @param current whether this is the run that opens when none is named
 * @param bytes of all its files, including those that it shares with other runs
 */
public record DatasetRun(
    String id, boolean current, long nodes, long edges, int features, int tasks, long bytes) {}
