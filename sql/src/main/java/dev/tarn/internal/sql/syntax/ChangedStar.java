package dev.tarn.internal.sql.syntax;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A {@code *} or {@code table.*} with EXCLUDE, REPLACE or RENAME. Its call has the star as its first operand, and then all the changes. */
public final class ChangedStar extends SqlSpecialOperator {
    private final List<SqlNode> excluded;
    private final List<SqlNode> replaced;
    private final List<SqlNode> renamed;

    private ChangedStar(List<SqlNode> excluded, List<SqlNode> replaced, List<SqlNode> renamed) {
        super("*", SqlKind.OTHER);
        this.excluded = excluded;
        this.replaced = replaced;
        this.renamed = renamed;
    }

    /**
     * Returns the call.
     *
     * @param replaced each is {@code value AS column}
     * @param renamed each is {@code column AS name}
     */
    public static SqlNode of(
            SqlIdentifier star,
            List<SqlNode> excluded,
            List<SqlNode> replaced,
            List<SqlNode> renamed,
            SqlParserPos position) {
        List<SqlNode> operands = Stream.of(List.<SqlNode>of(star), excluded, replaced, renamed)
                .flatMap(List::stream)
                .toList();
        return new ChangedStar(excluded, replaced, renamed).createCall(position, operands);
    }

    public List<SqlNode> excluded() {
        return excluded;
    }

    public List<SqlNode> replaced() {
        return replaced;
    }

    public List<SqlNode> renamed() {
        return renamed;
    }
}
