<#-- PIVOT, UNPIVOT and samples. Each is fed after TABLE(marker(, and closes those parentheses itself. -->

SqlNode OwnTable() :
{
    final SqlNode table;
}
{
    (
        <OWN_TABLE> { table = TableWithSuffixes(); }
    |
        <OWN_PIVOT> { table = PivotQuery(); }
    |
        <OWN_UNPIVOT> { table = UnpivotQuery(); }
    |
        <OWN_SAMPLE> { table = SampleSize().of(getPos()); }
    )
    {
        supplyClosingParenthesis();
        supplyClosingParenthesis();
        return table;
    }
}

JAVACODE void supplyClosingParenthesis() {
    final Token closing = Token.newToken(RPAREN);
    closing.kind = RPAREN;
    closing.image = ")";
    closing.beginLine = token.beginLine;
    closing.endLine = token.endLine;
    closing.beginColumn = token.beginColumn;
    closing.endColumn = token.endColumn;
    closing.next = getToken(1);
    token.next = closing;
    jj_ntk = -1;
}

JAVACODE SqlNode TableWithSuffixes() {
    SqlNode table = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN);
    for (int count = 0; count < Limits.NESTING_LEVELS; count++) {
        if (accept("OWN_PIVOT")) {
            table = TableAlias(PivotSuffix().of(getPos(), table));
        } else if (accept("OWN_UNPIVOT")) {
            table = TableAlias(UnpivotSuffix().of(getPos(), table));
        } else if (accept("OWN_TABLESAMPLE")) {
            table = SampleSize().of(getPos(), table);
        } else {
            return table;
        }
    }
    throw SqlError.tooDeep(SqlError.offset(getPos()));
}

JAVACODE SqlNode TableAlias(SqlNode table) {
    if (!accept("AS") && !isName(getToken(1))) {
        return table;
    }
    final List<SqlNode> operands = new ArrayList<SqlNode>();
    operands.add(table);
    operands.add(SimpleIdentifier());
    if (${at(1, "(")}) {
        operands.addAll(ParenthesizedSimpleIdentifierList());
    }
    return SqlStdOperatorTable.AS.createCall(getPos(), operands);
}

<#-- 10 ROWS, 10%, (10 PERCENT), BERNOULLI (10) or 10% (bernoulli). -->
JAVACODE TableForm SampleSize() {
    String method = isName(getToken(1)) ? SimpleIdentifier().getSimple() : "";
    final boolean enclosed = accept("(");
    final SqlNode size = UnsignedNumericLiteralOrParam();
    final boolean percent = accept("%") || accept("PERCENT")
        || !accept("ROWS") && !method.isEmpty() && !method.equalsIgnoreCase("RESERVOIR");
    if (enclosed) {
        expect(")");
    } else if (accept("(")) {
        method = SimpleIdentifier().getSimple();
        if (accept(",")) {
            throw SqlError.unsupported(getPos(), "A sample with a seed");
        }
        expect(")");
    }
    if (accept("REPEATABLE")) {
        throw SqlError.unsupported(getPos(), "REPEATABLE");
    }
    if (!List.of("", "BERNOULLI", "SYSTEM", percent ? "" : "RESERVOIR").contains(method.toUpperCase(Locale.ROOT))) {
        throw SqlError.unsupported(getPos(), "A sample by " + method + (percent ? " with a percentage" : ""));
    }
    if (percent && size instanceof SqlLiteral && ((SqlLiteral) size).bigDecimalValue().compareTo(ONE_HUNDRED) > 0) {
        throw SqlError.invalid(size.getParserPosition(), "A sample is at most 100 percent.");
    }
    return new TableForm.Sample(size, percent);
}

<#-- (sum(x) FOR year IN (2025, 2026) country IN ('de') GROUP BY shop) -->
JAVACODE TableForm PivotSuffix() {
    expect("(");
    final List<SqlNode> aggregates = PivotValues();
    expect("FOR");
    final List<TableForm.Axis> axes = new ArrayList<TableForm.Axis>();
    do {
        axes.add(PivotAxis());
    } while (isName(getToken(1)));
    final List<SqlNode> groups = PivotGroups();
    expect(")");
    return new TableForm.Pivot(axes, aggregates, groups);
}

<#-- sales ON year IN (2025, 2026), country IN ('de') USING sum(x) GROUP BY shop -->
JAVACODE SqlNode PivotQuery() {
    final SqlParserPos position = getPos();
    final SqlNode table = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN);
    if (!accept("ON")) {
        throw SqlError.unsupported(position, "PIVOT without ON");
    }
    final List<TableForm.Axis> axes = new ArrayList<TableForm.Axis>();
    do {
        axes.add(PivotAxis());
    } while (accept(","));
    final List<SqlNode> aggregates = accept("USING") ? PivotValues() : new ArrayList<SqlNode>();
    return new TableForm.Pivot(axes, aggregates, PivotGroups()).of(position, table);
}

<#-- year, year IN (2025, 2026) or year IN (SELECT …) -->
JAVACODE TableForm.Axis PivotAxis() {
    stopAtPivotList();
    final SqlNode key = WriteExpression();
    if (!acceptAll("IN", "(")) {
        return new TableForm.Axis(key, List.of(), null);
    }
    final TableForm.Axis axis = Set.of(SELECT, WITH, VALUES, TABLE).contains(getToken(1).kind)
        ? new TableForm.Axis(key, List.of(), OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY))
        : new TableForm.Axis(key, PivotValues(), null);
    expect(")");
    return axis;
}

<#-- Gives the IN after a key a kind that ends an expression. -->
JAVACODE void stopAtPivotList() {
    final Set<Integer> ends = Set.of(COMMA, USING, GROUP, ORDER, LIMIT, UNION, INTERSECT, EXCEPT);
    int depth = 0;
    for (Token next = getToken(1); depth >= 0 && next.kind != EOF; next = next.next) {
        if (depth == 0 && (ends.contains(next.kind) || next.kind == IN)) {
            next.kind = next.kind == IN ? ON : next.kind;
            return;
        }
        depth += next.kind == LPAREN || next.kind == LBRACKET || next.kind == CASE ? 1 : 0;
        depth -= next.kind == RPAREN || next.kind == RBRACKET || next.kind == END ? 1 : 0;
        if (next.next == null) {
            next.next = token_source.getNextToken();
        }
    }
}

JAVACODE List<SqlNode> PivotValues() {
    final List<SqlNode> values = new ArrayList<SqlNode>();
    do {
        values.add(OptionallyAliased(accept("*") ? SqlIdentifier.star(getPos()) : WriteExpression()));
    } while (accept(","));
    return values;
}

JAVACODE List<SqlNode> PivotGroups() {
    final List<SqlNode> groups = new ArrayList<SqlNode>();
    if (acceptAll("GROUP", "BY")) {
        do {
            groups.add(CompoundIdentifier());
        } while (accept(","));
    }
    return groups;
}

<#-- INCLUDE NULLS (amount FOR month IN (jan, feb)) -->
JAVACODE TableForm UnpivotSuffix() {
    final boolean keepsNulls = !acceptAll("EXCLUDE", "NULLS") && acceptAll("INCLUDE", "NULLS");
    expect("(");
    final List<SqlNode> values = SimpleIdentifierOrList();
    expect("FOR");
    final SqlIdentifier name = SimpleIdentifier();
    expect("IN");
    expect("(");
    final List<SqlNode> sources = PivotValues();
    expect(")");
    expect(")");
    return new TableForm.Unpivot(sources, name, values, keepsNulls);
}

<#-- sales ON jan, feb INTO NAME month VALUE amount -->
JAVACODE SqlNode UnpivotQuery() {
    final SqlParserPos position = getPos();
    final SqlNode table = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN);
    expect("ON");
    final List<SqlNode> sources = PivotValues();
    SqlIdentifier name = new SqlIdentifier("name", position);
    final List<SqlNode> values = new ArrayList<SqlNode>();
    if (accept("INTO")) {
        expect("NAME");
        name = SimpleIdentifier();
        if (!accept("VALUES")) {
            expect("VALUE");
        }
        do {
            values.addAll(SimpleIdentifierOrList());
        } while (accept(","));
    } else {
        values.add(new SqlIdentifier("value", position));
    }
    return new TableForm.Unpivot(sources, name, values, false).of(position, table);
}
