package dev.tarn.internal.sql.resolve;

/** The places where an expression may stand, which decide what it may hold. */
enum Clause {
    FROM("FROM"),
    WHERE("WHERE"),
    GROUP_BY("GROUP BY"),
    SELECT("the select list"),
    HAVING("HAVING"),
    QUALIFY("QUALIFY"),
    ORDER_BY("ORDER BY"),
    AGGREGATE("an aggregate"),
    WINDOW("a window function"),
    UNNEST("unnest"),
    OUTER_ALIAS("a value whose alias a subquery reads");

    private final String title;

    Clause(String title) {
        this.title = title;
    }

    boolean allowsAggregates() {
        return allowsWindows() || this == HAVING || this == WINDOW || this == UNNEST;
    }

    boolean allowsWindows() {
        return this == SELECT || this == QUALIFY || this == ORDER_BY;
    }

    @Override
    public String toString() {
        return title;
    }
}
