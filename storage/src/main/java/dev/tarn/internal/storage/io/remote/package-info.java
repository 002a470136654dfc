/** What all stores across the network share: spooled uploads, leases, and reads through the block cache. */
@NullMarked
package dev.tarn.internal.storage.io.remote;

import org.jspecify.annotations.NullMarked;
