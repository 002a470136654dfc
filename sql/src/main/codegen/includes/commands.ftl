<#-- Whole statements. Queries are the template's. -->

Command WholeCommand() :
{
    final Command command;
    final WriteCommand write;
    final SqlIdentifier name;
    final boolean analyze;
    SqlNode node;
    final ViewCommand view;
    final IndexCommand index;
}
{
    (
        LOOKAHEAD({ startsCatalogCommand() })
        command = CatalogCommand()
    |
        LOOKAHEAD({ ${at(2, "MATERIALIZED")} && (${at(3, "VIEW")} || ${at(3, "VIEWS")}) && !${at(1, "SELECT")} })
        command = AnyMaterializedViewCommand()
    |
        LOOKAHEAD({ startsViewCommand() })
        view = AnyViewCommand() { command = new Command.OnView(view); }
    |
        LOOKAHEAD({ startsIndexCommand() })
        ( <CREATE> | <IDENTIFIER> ) { index = AnyIndexCommand(token.image); command = new Command.OnIndex(index); }
    |
        LOOKAHEAD({ ${at(1, "SET")} })
        command = SetCommand()
    |
        LOOKAHEAD({ ${at(1, "RESET")} })
        <IDENTIFIER> { command = new Command.Set(SettingName(), null); }
    |
        LOOKAHEAD({ ${at(1, "ANALYZE")} })
        command = AnalyzeCommand()
    |
        LOOKAHEAD({ ${at(1, "CREATE")} && (${at(2, "DATABASE")} || ${at(2, "SCHEMA")}) })
        command = CreateDatabaseCommand()
    |
        command = CreateTableCommand()
    |
        LOOKAHEAD({ startsWrite() })
        write = AnyWrite() { command = new Command.Write(write); }
    |
        LOOKAHEAD({ ${at(1, "SHOW")} })
        command = ShowCommand()
    |
        LOOKAHEAD({ ${at(1, "COPY")} })
        command = CopyCommand()
    |
        LOOKAHEAD({ ${at(1, "USE")} })
        <IDENTIFIER> name = CompoundIdentifier() { command = new Command.Use(name); }
    |
        LOOKAHEAD({ ${at(1, "CACHE")} })
        <IDENTIFIER> node = WholeQuery() { command = new Command.Cache(node); }
    |
        LOOKAHEAD({ ${at(1, "EXPLAIN")} })
        <IDENTIFIER> { analyze = accept("ANALYZE"); }
        node = WholeQuery() { command = new Command.Explain(node, analyze); }
    |
        LOOKAHEAD({ ${at(1, "DESCRIBE")} || ${at(1, "DESC")} })
        ( <IDENTIFIER> | <DESC> ) [ LOOKAHEAD(1) <TABLE> ]
        (
            LOOKAHEAD({ ${at(1, "SELECT")} || ${at(1, "WITH")} || ${at(1, "VALUES")} })
            node = WholeQuery()
        |
            node = TableRef()
        )
        { command = new Command.Describe(node); }
    |
        node = WholeQuery() { command = new Command.Select(node); }
    )
    ( <SEMICOLON> )* <EOF>
    { return command; }
}

SqlNode WholeQuery() :
{
    final SqlNode query;
}
{
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { return query; }
}

Command ShowCommand() :
{
    final boolean databases;
    SqlIdentifier within = null;
}
{
    <IDENTIFIER>
    {
        databases = accept("DATABASES") || accept("SCHEMAS");
        if (!databases) {
            expect("TABLES");
        }
    }
    [ ( <FROM> | <IN> ) within = CompoundIdentifier() ]
    { return databases ? new Command.ShowDatabases(within) : new Command.ShowTables(within); }
}

Command CreateDatabaseCommand() :
{
    final boolean ifNotExists;
    final SqlIdentifier name;
}
{
    <CREATE> <IDENTIFIER> { ifNotExists = acceptIfNotExists(); }
    name = CompoundIdentifier() { return new Command.CreateDatabase(name, ifNotExists); }
}

Command CreateTableCommand() :
{
    final boolean orReplace;
    final boolean temporary;
    final boolean ifNotExists;
    final SqlIdentifier table;
    final List<Command.Column> columns = new ArrayList<Command.Column>();
    final List<SqlNodeList> primaryKeys = new ArrayList<SqlNodeList>();
    final List<Command.Index> indexes = new ArrayList<Command.Index>();
    final List<Command.Option> settings = new ArrayList<Command.Option>();
    final SqlNodeList partitionKeys = new SqlNodeList(SqlParserPos.ZERO);
    final String comment;
    SqlIdentifier like = null;
    SqlNode query = null;
}
{
    <CREATE> { orReplace = acceptAll("OR", "REPLACE"); temporary = acceptTemporary(); }
    <TABLE>
    {
        ifNotExists = acceptIfNotExists();
        if (orReplace && ifNotExists) {
            throw SqlError.invalid(getPos(), "OR REPLACE and IF NOT EXISTS cannot go together.");
        }
    }
    table = CompoundIdentifier()
    [
        <LIKE> like = CompoundIdentifier()
    |
        <LPAREN>
        (
            <LIKE> like = CompoundIdentifier()
        |
            AddTableElement(columns, primaryKeys, indexes) ( <COMMA> AddTableElement(columns, primaryKeys, indexes) )*
        )
        <RPAREN>
    ]
    { acceptAll("USING", "PAIMON"); }
    comment = AddTableClauses(partitionKeys, columns, settings)
    [ LOOKAHEAD({ like == null && columns.isEmpty() && ${at(1, "LIKE")} }) <LIKE> like = CompoundIdentifier() ]
    {
        if (like != null && (${at(1, "(")} || ${at(1, "INCLUDING")} || ${at(1, "EXCLUDING")})) {
            getNextToken();
            throw SqlError.unsupported(getPos(), "LIKE with INCLUDING, EXCLUDING or OVERWRITING");
        }
    }
    [ <AS> query = WholeQuery() ]
    {
        return new Command.CreateTable(
            table, orReplace, ifNotExists, like, columns, primaryKeys, indexes, comment, partitionKeys, settings, query,
            temporary);
    }
}

<#-- Returns the comment. -->
String AddTableClauses(SqlNodeList partitionKeys, List<Command.Column> columns, List<Command.Option> settings) :
{
    String comment = null;
}
{
    (
        LOOKAHEAD({ ${at(1, "COMMENT")} })
        <IDENTIFIER> comment = OptionText()
    |
        LOOKAHEAD({ ${at(1, "PARTITIONED")} })
        <IDENTIFIER> <BY> <LPAREN>
        AddPartitionKey(partitionKeys, columns) ( <COMMA> AddPartitionKey(partitionKeys, columns) )* <RPAREN>
    |
        LOOKAHEAD({ ${at(1, "WITH")} || ${at(1, "TBLPROPERTIES")} || ${at(1, "PROPERTIES")} })
        ( <WITH> | <IDENTIFIER> ) <LPAREN> [ AddTableOption(settings) ( <COMMA> AddTableOption(settings) )* ] <RPAREN>
    )*
    { return comment; }
}

<#-- In Spark's spelling, a key with a type is one more column after those listed. -->
JAVACODE void AddPartitionKey(SqlNodeList keys, List<Command.Column> columns) {
    final SqlIdentifier name = SimpleIdentifier();
    keys.add(name);
    if (!columns.isEmpty() && getToken(1).kind == IDENTIFIER) {
        columns.add(ColumnDefinition(name, null));
    }
}

void AddTableElement(List<Command.Column> columns, List<SqlNodeList> primaryKeys, List<Command.Index> indexes) :
{
    final SqlIdentifier name;
    final SqlNodeList keys;
}
{
    LOOKAHEAD({ ${at(1, "PRIMARY")} && ${at(2, "KEY")} || ${at(1, "CONSTRAINT")} && ${at(3, "PRIMARY")} && ${at(4, "KEY")} })
    [ LOOKAHEAD({ ${at(1, "CONSTRAINT")} }) <IDENTIFIER> SimpleIdentifier() ]
    <IDENTIFIER> <IDENTIFIER> keys = ParenthesizedSimpleIdentifierList()
    {
        acceptAll("NOT", "ENFORCED");
        primaryKeys.add(keys);
    }
|
    name = SimpleIdentifier()
    {
        if (startsIndexElement(0)) {
            indexes.add(IndexElement().index());
        } else {
            columns.add(ColumnDefinition(name, primaryKeys));
        }
    }
}

<#-- What follows a column's name. Dialects differ on the order of the parts. Without primaryKeys, it cannot be a key. -->
JAVACODE Command.Column ColumnDefinition(SqlIdentifier name, List<SqlNodeList> primaryKeys) {
    final DeclaredType type = OwnType();
    Boolean nullable = null;
    SqlNode defaultValue = null;
    String comment = null;
    while (true) {
        if (nullable == null && accept("NULL")) {
            nullable = true;
        } else if (nullable == null && acceptAll("NOT", "NULL")) {
            nullable = false;
        } else if (defaultValue == null && accept("DEFAULT")) {
            defaultValue = WriteExpression();
        } else if (comment == null && accept("COMMENT")) {
            comment = OptionText();
        } else if (primaryKeys != null && acceptAll("PRIMARY", "KEY")) {
            acceptAll("NOT", "ENFORCED");
            primaryKeys.add(SqlNodeList.of(name));
        } else {
            return new Command.Column(name, type, nullable == null || nullable, defaultValue, comment);
        }
    }
}

void AddTableOption(List<Command.Option> settings) :
{
    final String key;
    final SqlParserPos position;
    final String value;
}
{
    key = OptionText() { position = getPos(); } <EQ>
    (
        value = OptionText()
    |
        ( <UNSIGNED_INTEGER_LITERAL> | <TRUE> | <FALSE> ) { value = token.image.toLowerCase(Locale.ROOT); }
    )
    { settings.add(new Command.Option(key, value, position)); }
}

<#-- StarRocks and Doris put options in double quotes. -->
String OptionText() :
{
    final String text;
}
{
    text = SimpleStringLiteral() { return text; }
|
    <QUOTED_IDENTIFIER> { return token.image.substring(1, token.image.length() - 1).replace("\"\"", "\""); }
}
