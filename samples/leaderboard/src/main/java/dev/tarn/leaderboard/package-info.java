/** Real-time leaderboards: a {@link Board} declares one, {@link Layers} turns it into tables and jobs, and {@link RedisExport} publishes it. */
@NullMarked
package dev.tarn.leaderboard;

import org.jspecify.annotations.NullMarked;
