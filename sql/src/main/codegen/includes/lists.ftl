<#-- Lambdas, slices, list comprehensions and maps in braces. -->

SqlNode OwnLambda() :
{
    final Span s;
    final List<SqlNode> parameters = new ArrayList<SqlNode>();
    final SqlNode body;
}
{
    <OWN_LAMBDA> { s = span(); }
    AddSimpleIdentifiers(parameters) <COLON> body = Expression(ExprContext.ACCEPT_SUB_QUERY)
    { return new SqlLambda(s.end(this), new SqlNodeList(parameters, s.pos()), body); }
}

SqlNode OwnComprehension() :
{
    final Span s;
    final SqlNode element;
    final List<SqlNode> names = new ArrayList<SqlNode>();
    final SqlNode list;
    SqlNode condition = null;
}
{
    <OWN_COMPREHENSION> { s = span(); }
    element = Expression(ExprContext.ACCEPT_SUB_QUERY) <FOR> AddSimpleIdentifiers(names)
    <IN> list = Expression(ExprContext.ACCEPT_SUB_QUERY)
    [ LOOKAHEAD({ ${at(1, "IF")} }) <IDENTIFIER> condition = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    <RBRACKET>
    { return ListSyntax.comprehension(element, names, list, condition, s.end(this)); }
}

void AddSlice(List<Object> list) :
{
    final Span s;
    SqlNode first = null;
    SqlNode last = null;
    SqlNode step = null;
}
{
    <OWN_SLICE> { s = span(); }
    [ first = Expression(ExprContext.ACCEPT_SUB_QUERY) ] <COLON> [ last = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    [ <COLON> [ step = Expression(ExprContext.ACCEPT_SUB_QUERY) ] ] <RBRACKET>
    {
        list.add(new SqlParserUtil.ToTreeListItem(ListSyntax.SLICE, s.end(this)));
        list.add(ListSyntax.bounds(first, last, step, s.pos()));
    }
}

SqlNode OwnMap() :
{
    final Span s;
    final List<SqlNode> entries = new ArrayList<SqlNode>();
}
{
    <OWN_MAP> { s = span(); } <LBRACE> [ AddMapEntry(entries) ( <COMMA> AddMapEntry(entries) )* ] <RBRACE>
    { return SqlStdOperatorTable.MAP_VALUE_CONSTRUCTOR.createCall(s.end(this), entries); }
}

void AddMapEntry(List<SqlNode> entries) :
{
}
{
    AddWriteExpression(entries) <COLON> AddWriteExpression(entries)
}
