/** File systems across the network, under the block cache. Start at {@link dev.tarn.internal.storage.remote.RemoteFileIO}. */
@NullMarked
package dev.tarn.internal.storage.remote;

import org.jspecify.annotations.NullMarked;
