<#-- Expressions that the template lacks, or reads otherwise than DuckDB does. -->

SqlNode OwnCall() :
{
    final Span s;
    final SqlNode value;
    final DeclaredType type;
    final String word;
}
{
    <OWN_CAST> { s = span(); word = token.image; }
    <LPAREN> value = Expression(ExprContext.ACCEPT_SUB_QUERY) <AS> type = OwnType() <RPAREN>
    { return new Operators.Cast(type, !word.equalsIgnoreCase("CAST")).createCall(s.end(this), value); }
|
    <OWN_TYPED_LITERAL> { s = span(); }
    type = OwnScalarType() value = StringLiteral()
    { return new Operators.Cast(type, false).createCall(s.end(this), value); }
|
    <OWN_EXTRACT> { s = span(); }
    <LPAREN> ( <IDENTIFIER> { word = token.image; } | word = SimpleStringLiteral() )
    <FROM> value = Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
    { return Operators.call("date_part", s.end(this), Operators.text(word), value); }
|
    <OWN_NILADIC> { return Operators.call(token.image, getPos()); }
|
    value = OwnInterval() { return value; }
|
    value = OwnBraces() { return value; }
|
    value = OwnMap() { return value; }
|
    value = OwnLambda() { return value; }
|
    value = OwnComprehension() { return value; }
|
    value = OwnItem() { return value; }
|
    value = OwnTable() { return value; }
|
    value = OwnTrim() { return value; }
|
    LOOKAHEAD({ ${at(1, "~")} }) <OWN_INFIX> { return FlippedBits(); }
|
    <#-- Anywhere inside ROW(…), the template asks for a star before it would try its own CASE. -->
    value = CaseExpression() { return value; }
}

SqlNode OwnInterval() :
{
    final Span s;
    final SqlNode amount;
    String unit = null;
}
{
    <OWN_INTERVAL> { s = span(); }
    (
        amount = StringLiteral()
    |
        amount = NumericLiteral()
    |
        amount = DynamicParam()
    |
        <LPAREN> amount = Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
    )
    [ LOOKAHEAD({ Operators.Interval.isUnit(getToken(1).image) }) <IDENTIFIER> { unit = token.image; } ]
    { return new Operators.Interval(unit).createCall(s.end(this), amount); }
}

SqlNode OwnTrim() :
{
    final Span s;
    final String name;
    SqlNode first = null;
    SqlNode second = null;
}
{
    <OWN_TRIM> { s = span(); } <LPAREN>
    {
        name = accept("LEADING") ? "ltrim" : accept("TRAILING") ? "rtrim" : "trim";
        accept("BOTH");
    }
    (
        <FROM> first = Expression(ExprContext.ACCEPT_SUB_QUERY)
    |
        first = Expression(ExprContext.ACCEPT_SUB_QUERY)
        [
            <COMMA> second = Expression(ExprContext.ACCEPT_SUB_QUERY)
        |
            <FROM> { second = first; } first = Expression(ExprContext.ACCEPT_SUB_QUERY)
        ]
    )
    <RPAREN>
    {
        return second == null
            ? Operators.call(name, s.end(this), first)
            : Operators.call(name, s.end(this), first, second);
    }
}

void OwnOperator(List<Object> list, ExprContext exprContext, Span s) :
{
    final DeclaredType type;
    final SqlParserPos position;
}
{
    <OWN_DOUBLE_COLON> { checkNonQueryExpression(exprContext); position = getPos(); }
    type = OwnType() { list.add(new SqlParserUtil.ToTreeListItem(new Operators.Cast(type, false), position.plus(getPos()))); }
|
    ( <OWN_INFIX> | <OWN_WORD_INFIX> )
    {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(Operators.Infix.spelled(token.image), getPos()));
    }
    AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
|
    AddSlice(list)
}

JoinType OwnJoinType() :
{
}
{
    [ <LEFT> ]
    (
        <OWN_SEMI_JOIN> <JOIN> { return JoinType.LEFT_SEMI_JOIN; }
    |
        <OWN_ANTI_JOIN> <JOIN> { return JoinType.LEFT_ANTI_JOIN; }
    )
}

<#-- A ~ before a value binds less tightly than arithmetic, so ~a + 1 is ~(a + 1). -->
JAVACODE SqlNode FlippedBits() {
    final Span s = span();
    final List<Object> list = new ArrayList<Object>();
    AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY);
    while (true) {
        final Token next = getToken(1);
        if (Set.of(PLUS, MINUS, STAR, SLASH, PERCENT_REMAINDER).contains(next.kind)) {
            list.add(new SqlParserUtil.ToTreeListItem(BinaryRowOperator(), getPos()));
            AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY);
        } else if (accept("[")) {
            list.add(new SqlParserUtil.ToTreeListItem(SqlStdOperatorTable.ITEM, getPos()));
            list.add(WriteExpression());
            expect("]");
        } else if (next.kind == OWN_DOUBLE_COLON || (next.kind == OWN_INFIX || next.kind == OWN_WORD_INFIX)
                && Operators.Infix.spelled(next.image).getLeftPrec() > SqlStdOperatorTable.PLUS.getLeftPrec()) {
            OwnOperator(list, ExprContext.ACCEPT_SUB_QUERY, s);
        } else {
            return Operators.call("bitnot", s.end(this), SqlParserUtil.toTree(list));
        }
    }
}
