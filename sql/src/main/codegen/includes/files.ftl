<#-- COPY, and the column types that read_csv and read_json take. -->

Command CopyCommand() :
{
    final SqlNode source;
    final SqlNode path;
    final List<Command.Option> settings = new ArrayList<Command.Option>();
    final SqlNodeList partitionBy = new SqlNodeList(SqlParserPos.ZERO);
}
{
    <IDENTIFIER>
    ( <LPAREN> source = WholeQuery() <RPAREN> | source = CompoundIdentifier() )
    {
        if (accept("FROM")) {
            throw Command.Copy.refuseFrom(getPos());
        }
        expect("TO");
    }
    ( path = StringLiteral() | path = DynamicParam() )
    [
        [ <WITH> ] <LPAREN> AddCopyOption(settings, partitionBy)
        ( <COMMA> AddCopyOption(settings, partitionBy) )* <RPAREN>
    ]
    { return new Command.Copy(source, path, settings, partitionBy); }
}

void AddCopyOption(List<Command.Option> settings, SqlNodeList partitionBy) :
{
    final SqlIdentifier name;
    String value = "true";
}
{
    name = SimpleIdentifier()
    (
        LOOKAHEAD({ name.getSimple().equalsIgnoreCase("partition_by") })
        (
            <LPAREN> AddPartitionColumn(partitionBy) ( <COMMA> AddPartitionColumn(partitionBy) )* <RPAREN>
        |
            AddPartitionColumn(partitionBy)
        )
    |
        [
            value = SimpleStringLiteral()
        |
            ( <IDENTIFIER> | <TRUE> | <FALSE> | <UNSIGNED_INTEGER_LITERAL> ) { value = token.image; }
        ]
    )
    { settings.add(new Command.Option(name.getSimple(), value, name.getParserPosition())); }
}

void AddPartitionColumn(SqlNodeList columns) :
{
    final SqlIdentifier column;
    final String quoted;
}
{
    column = SimpleIdentifier() { columns.add(column); }
|
    quoted = SimpleStringLiteral() { columns.add(new SqlIdentifier(quoted, getPos())); }
}

SqlNode OwnBraces() :
{
    final Span s;
    final List<SqlNode> entries = new ArrayList<SqlNode>();
}
{
    <LBRACE> { s = span(); } AddBracedEntry(entries) ( <COMMA> AddBracedEntry(entries) )* <RBRACE>
    { return Operators.BRACES.createCall(s.end(this), entries); }
}

void AddBracedEntry(List<SqlNode> entries) :
{
    final SqlNode key;
    final SqlNode value;
}
{
    ( key = StringLiteral() | key = SimpleIdentifier() ) <COLON> value = Expression(ExprContext.ACCEPT_SUB_QUERY)
    {
        entries.add(key);
        entries.add(value);
    }
}

DeclaredType WholeType() :
{
    final DeclaredType type;
}
{
    type = OwnType() <EOF> { return type; }
}
