<#-- The statements that shape how queries run: views, settings and statistics. -->

JAVACODE boolean startsViewCommand() {
    final int kind = ${at(2, "OR")} && ${at(3, "REPLACE")} ? 4 : 2;
    final boolean temporary = ${at("kind", "TEMP")} || ${at("kind", "TEMPORARY")};
    return ${at(1, "CREATE")} && ${at("temporary ? kind + 1 : kind", "VIEW")}
        || ${at(1, "DROP")} && ${at(2, "VIEW")}
        || ${at(1, "SHOW")} && (${at(2, "VIEWS")} || ${at(2, "CREATE")} && ${at(3, "VIEW")});
}

ViewCommand AnyViewCommand() :
{
    final boolean orReplace;
    final boolean temporary;
    final boolean conditional;
    final Token as;
    final SqlNode query;
    SqlIdentifier name = null;
    SqlNodeList columns = SqlNodeList.EMPTY;
}
{
    <CREATE>
    {
        orReplace = acceptAll("OR", "REPLACE");
        temporary = acceptTemporary();
        expect("VIEW");
        conditional = !orReplace && acceptIfNotExists();
    }
    name = CompoundIdentifier() [ columns = ParenthesizedSimpleIdentifierList() ]
    as = <AS> query = WholeQuery()
    { return new ViewCommand.Create(name, orReplace, conditional, columns, query, startAfter(as), endAfter(as), temporary); }
|
    LOOKAHEAD({ ${at(1, "DROP")} })
    <IDENTIFIER> <IDENTIFIER> { conditional = acceptAll("IF", "EXISTS"); }
    name = CompoundIdentifier() { return new ViewCommand.Drop(name, conditional); }
|
    LOOKAHEAD({ ${at(2, "VIEWS")} })
    <IDENTIFIER> <IDENTIFIER> [ ( <FROM> | <IN> ) name = CompoundIdentifier() ]
    { return new ViewCommand.ShowAll(name); }
|
    <IDENTIFIER> <CREATE> <IDENTIFIER> name = CompoundIdentifier() { return new ViewCommand.ShowCreate(name); }
}

JAVACODE Command AnyMaterializedViewCommand() {
    final MaterializedViewCommand command;
    if (acceptAll("CREATE", "MATERIALIZED")) {
        expect("VIEW");
        command = CreateMaterializedView();
    } else if (acceptAll("REFRESH", "MATERIALIZED")) {
        expect("VIEW");
        command = new MaterializedViewCommand.Refresh(CompoundIdentifier());
    } else if (acceptAll("DROP", "MATERIALIZED")) {
        expect("VIEW");
        final boolean ifExists = acceptAll("IF", "EXISTS");
        command = new MaterializedViewCommand.Drop(CompoundIdentifier(), ifExists);
    } else {
        expect("SHOW");
        expect("MATERIALIZED");
        expect("VIEWS");
        command = new MaterializedViewCommand.ShowAll(accept("FROM") || accept("IN") ? CompoundIdentifier() : null);
    }
    return new Command.OnMaterializedView(command);
}

JAVACODE MaterializedViewCommand CreateMaterializedView() {
    final boolean ifNotExists = acceptIfNotExists();
    final SqlIdentifier name = CompoundIdentifier();
    final SqlNodeList names = ${at(1, "(")} ? ParenthesizedSimpleIdentifierList() : SqlNodeList.EMPTY;
    final SqlNodeList partitionKeys = new SqlNodeList(SqlParserPos.ZERO);
    final List<Command.Option> settings = new ArrayList<Command.Option>();
    final List<Command.Column> columns = new ArrayList<Command.Column>();
    final String comment = AddTableClauses(partitionKeys, columns, settings);
    expect("AS");
    final Token as = token;
    final SqlNode query = WholeQuery();
    final Command.CreateTable table = new Command.CreateTable(
        name, false, ifNotExists, null, columns, new ArrayList<SqlNodeList>(), new ArrayList<Command.Index>(),
        comment, partitionKeys, settings, null, false);
    return new MaterializedViewCommand.Create(table, names, query, startAfter(as), endAfter(as));
}

<#-- The offsets of the text that has been read since a token. A query that begins with FROM is not read in its written order. -->
JAVACODE int startAfter(Token before) {
    int start = token.beginColumn;
    for (Token read = before.next; read != token; read = read.next) {
        start = Math.min(start, read.beginColumn);
    }
    return start - 1;
}

JAVACODE int endAfter(Token before) {
    int end = token.endColumn;
    for (Token read = before.next; read != token; read = read.next) {
        end = Math.max(end, read.endColumn);
    }
    return end;
}

Command SetCommand() :
{
    final String name;
    final String value;
}
{
    LOOKAHEAD({ getToken(2).kind == EOF || getToken(2).kind == SEMICOLON })
    <IDENTIFIER> { return new Command.ShowSettings(); }
|
    <IDENTIFIER> { accept("SESSION"); } name = SettingName()
    {
        if (!accept("=")) {
            accept("TO");
        }
    }
    value = SettingWord() { return new Command.Set(name, value); }
}

String SettingName() :
{
    final String name;
}
{
    LOOKAHEAD({ ${at(1, "TIME")} && ${at(2, "ZONE")} })
    <IDENTIFIER> <IDENTIFIER> { return "time_zone"; }
|
    name = SettingWord() { return name.equalsIgnoreCase("timezone") ? "time_zone" : name; }
}

String SettingWord() :
{
    final String text;
    final SqlIdentifier word;
}
{
    text = SimpleStringLiteral() { return text; }
|
    ( <UNSIGNED_INTEGER_LITERAL> | <TRUE> | <FALSE> | <ON> | <ALL> ) { return token.image; }
|
    word = SimpleIdentifier() { return word.getSimple(); }
}

Command AnalyzeCommand() :
{
    final SqlIdentifier table;
    final List<SqlNode> columns = new ArrayList<SqlNode>();
    boolean listed = false;
}
{
    <IDENTIFIER> [ <TABLE> ] table = CompoundIdentifier()
    {
        if (acceptAll("COMPUTE", "STATISTICS") && accept("FOR")) {
            listed = !accept("ALL");
            expect("COLUMNS");
        }
    }
    [ LOOKAHEAD({ listed }) AddSimpleIdentifiers(columns) ]
    { return new Command.Analyze(table, new SqlNodeList(columns, getPos())); }
}
