package dev.tarn.internal.sql.rewrite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which slices of a materialized view hold what its query would give now, and which do not. */
public record Staleness(Slicing slicing, List<List<@Nullable Object>> fresh, List<List<@Nullable Object>> stale) {}
