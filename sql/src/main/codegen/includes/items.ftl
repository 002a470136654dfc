<#-- What DuckDB adds to the select list: name: value, and a star with EXCLUDE, REPLACE or RENAME. -->

SqlNode OwnItem() :
{
    final Span s;
    final SqlIdentifier name;
    final SqlNode value;
}
{
    <OWN_ALIAS> { s = span(); }
    name = SimpleIdentifier() <COLON> value = Expression(ExprContext.ACCEPT_SUB_QUERY)
    { return SqlStdOperatorTable.AS.createCall(s.end(this), value, name); }
|
    <OWN_STAR> { s = span(); }
    ( <STAR> { name = SqlIdentifier.star(getPos()); } | name = CompoundIdentifier() )
    { return StarChanges(name, s); }
}

JAVACODE SqlNode StarChanges(SqlIdentifier star, Span s) {
    final List<SqlNode> excluded = new ArrayList<SqlNode>();
    final List<SqlNode> replaced = new ArrayList<SqlNode>();
    final List<SqlNode> renamed = new ArrayList<SqlNode>();
    while (true) {
        final List<SqlNode> changes = accept("EXCLUDE") || ${at(2, "(")} && accept("EXCEPT") ? excluded
            : accept("REPLACE") ? replaced
            : accept("RENAME") ? renamed
            : null;
        if (changes == null) {
            return ChangedStar.of(star, excluded, replaced, renamed, s.end(this));
        }
        final boolean listed = accept("(");
        do {
            final SqlNode value = WriteExpression();
            if (changes != excluded) {
                expect("AS");
            }
            changes.add(changes == excluded ? value : Aliased(value));
        } while (listed && accept(","));
        if (listed) {
            expect(")");
        }
    }
}

JAVACODE SqlNode Aliased(SqlNode value) {
    final SqlIdentifier name =
        getToken(1).kind == QUOTED_STRING ? new SqlIdentifier(SimpleStringLiteral(), getPos()) : SimpleIdentifier();
    return SqlStdOperatorTable.AS.createCall(getPos(), value, name);
}

<#-- Without AS, only a name that is none of the words that may follow is an alias. -->
JAVACODE SqlNode OptionallyAliased(SqlNode value) {
    return accept("AS") || isName(getToken(1)) && !${at(1, "FOR")} ? Aliased(value) : value;
}
