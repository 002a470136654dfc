/** Queries that are cut into stages for a cluster. */
package dev.tarn.distributed;
