<#-- COPY, and the column types that read_csv and read_json take. -->

Command CopyCommand() :
{
    final SqlNode source;
    final SqlNode path;
    final List<Command.Option> settings = new ArrayList<Command.Option>();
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
    [ [ <WITH> ] <LPAREN> AddCopyOption(settings) ( <COMMA> AddCopyOption(settings) )* <RPAREN> ]
    { return new Command.Copy(source, path, settings); }
}

void AddCopyOption(List<Command.Option> settings) :
{
    final SqlIdentifier name;
    String value = "true";
}
{
    name = SimpleIdentifier()
    [ value = SimpleStringLiteral() | ( <IDENTIFIER> | <TRUE> | <FALSE> ) { value = token.image; } ]
    { settings.add(new Command.Option(name.getSimple(), value, name.getParserPosition())); }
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
