package dev.tarn.internal.sql.resolve;

import java.util.List;
import org.apache.calcite.sql.SqlNode;

/**
 * A query as Calcite will see it.
 *
 * @param names of its columns as the user sees them, which may repeat
 */
public record ResolvedQuery(SqlNode node, List<String> names) {}
