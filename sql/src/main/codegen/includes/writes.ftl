<#-- Statements that change a table that exists, or remove one. -->

JAVACODE boolean startsWrite() {
    return ${at(1, "INSERT")} || ${at(1, "UPDATE")} || ${at(1, "DELETE")} || ${at(1, "MERGE")}
        || ${at(1, "TRUNCATE")} || ${at(1, "CALL")}
        || ${at(1, "ALTER")} && ${at(2, "TABLE")}
        || ${at(1, "DROP")} && (${at(2, "TABLE")} || ${at(2, "DATABASE")} || ${at(2, "SCHEMA")})
        || ${at(1, "SHOW")} && ${at(2, "CREATE")} && ${at(3, "TABLE")};
}

WriteCommand AnyWrite() :
{
    WriteCommand command;
    SqlIdentifier table;
    final Map<SqlIdentifier, SqlNode> partition;
}
{
    (
        LOOKAHEAD({ ${at(1, "INSERT")} }) command = InsertCommand()
    |
        LOOKAHEAD({ ${at(1, "UPDATE")} }) command = UpdateCommand()
    |
        LOOKAHEAD({ ${at(1, "DELETE")} }) command = DeleteCommand()
    |
        LOOKAHEAD({ ${at(1, "MERGE")} }) command = MergeCommand()
    |
        LOOKAHEAD({ ${at(1, "ALTER")} }) command = AlterTableCommand()
    |
        LOOKAHEAD({ ${at(1, "DROP")} }) command = DropCommand()
    |
        LOOKAHEAD({ ${at(1, "CALL")} }) command = CallCommand()
    |
        LOOKAHEAD({ ${at(1, "SHOW")} })
        <IDENTIFIER> <CREATE> <TABLE> table = CompoundIdentifier()
        { command = new WriteCommand.ShowCreateTable(table); }
    |
        <IDENTIFIER> [ <TABLE> ] table = CompoundIdentifier() partition = OptionalPartition()
        { command = new WriteCommand.Truncate(table, partition); }
    )
    { return command; }
}

WriteCommand InsertCommand() :
{
    final boolean overwrite;
    final SqlIdentifier table;
    final Map<SqlIdentifier, SqlNode> partition = new LinkedHashMap<SqlIdentifier, SqlNode>();
    final List<SqlIdentifier> dynamicKeys = new ArrayList<SqlIdentifier>();
    SqlNodeList columns = SqlNodeList.EMPTY;
    final boolean byName;
    final SqlNode query;
}
{
    <IDENTIFIER>
    {
        overwrite = accept("OVERWRITE");
        if (!accept("INTO") && !overwrite) {
            expect("INTO");
        }
    }
    [ <TABLE> ] table = CompoundIdentifier() { acceptInsertPartition(partition, dynamicKeys); }
    {
        if (acceptAll("DEFAULT", "VALUES")) {
            return new WriteCommand.Insert(table, overwrite, partition, dynamicKeys, columns, false, null);
        }
        byName = !acceptAll("BY", "POSITION") && acceptAll("BY", "NAME");
    }
    [ LOOKAHEAD(2) columns = ParenthesizedSimpleIdentifierList() ]
    query = WholeQuery()
    { return new WriteCommand.Insert(table, overwrite, partition, dynamicKeys, columns, byName, query); }
}

<#-- A key without a value, as Spark and Hive write it, takes its values from the rows. -->
JAVACODE void acceptInsertPartition(Map<SqlIdentifier, SqlNode> values, List<SqlIdentifier> dynamicKeys) {
    if (acceptAll("PARTITION", "(")) {
        do {
            if (${at(2, "=")}) {
                AddPartitionValue(values);
            } else {
                dynamicKeys.add(SimpleIdentifier());
            }
        } while (accept(","));
        expect(")");
    }
}

Map<SqlIdentifier, SqlNode> OptionalPartition() :
{
    final Map<SqlIdentifier, SqlNode> values = new LinkedHashMap<SqlIdentifier, SqlNode>();
}
{
    [
        LOOKAHEAD({ ${at(1, "PARTITION")} })
        <IDENTIFIER> <LPAREN> AddPartitionValue(values) ( <COMMA> AddPartitionValue(values) )* <RPAREN>
    ]
    { return values; }
}

void AddPartitionValue(Map<SqlIdentifier, SqlNode> values) :
{
    final SqlIdentifier key;
    final SqlNode value;
}
{
    key = SimpleIdentifier() <EQ> value = WriteExpression() { values.put(key, value); }
}

SqlNode WriteExpression() :
{
    final SqlNode value;
}
{
    value = Expression(ExprContext.ACCEPT_SUB_QUERY) { return value; }
}

WriteCommand.Target ChangeTarget() :
{
    final SqlIdentifier table;
    SqlIdentifier alias;
}
{
    table = CompoundIdentifier() { alias = table.getComponent(table.names.size() - 1); }
    [
        LOOKAHEAD({ ${at(1, "AS")} || !${at(1, "SET")} && !${at(1, "RETURNING")} && isName(getToken(1)) })
        [ <AS> ] alias = SimpleIdentifier()
    ]
    { return new WriteCommand.Target(table, alias); }
}

WriteCommand UpdateCommand() :
{
    final WriteCommand.Target target;
    final SqlNodeList columns = new SqlNodeList(SqlParserPos.ZERO);
    final List<SqlNode> values = new ArrayList<SqlNode>();
    SqlNode others = null;
    SqlNode where = null;
}
{
    <IDENTIFIER> target = ChangeTarget() { expect("SET"); }
    AddAssignments(target, columns, values)
    [ <FROM> others = FromClause() ]
    [ <WHERE> where = WriteExpression() ]
    { return WriteCommand.Change.of(target, others, where, RowAction.UPDATE, columns, values); }
}

WriteCommand DeleteCommand() :
{
    final WriteCommand.Target target;
    SqlNode others = null;
    SqlNode where = null;
}
{
    <IDENTIFIER> <FROM> target = ChangeTarget()
    [ <USING> others = FromClause() ]
    [ <WHERE> where = WriteExpression() ]
    { return WriteCommand.Change.of(target, others, where, RowAction.DELETE, SqlNodeList.EMPTY, new ArrayList<SqlNode>()); }
}

void AddAssignments(WriteCommand.Target target, SqlNodeList columns, List<SqlNode> values) :
{
}
{
    AddAssignment(target, columns, values) ( <COMMA> AddAssignment(target, columns, values) )*
}

void AddAssignment(WriteCommand.Target target, SqlNodeList columns, List<SqlNode> values) :
{
    final SqlIdentifier column;
    final SqlNode value;
}
{
    column = CompoundIdentifier() <EQ> value = WriteExpression()
    {
        columns.add(target.column(column));
        values.add(value);
    }
}

WriteCommand MergeCommand() :
{
    final WriteCommand.Target target;
    final SqlNode source;
    final SqlNode condition;
    final List<WriteCommand.Clause> clauses = new ArrayList<WriteCommand.Clause>();
    WriteCommand.Clause clause;
}
{
    <IDENTIFIER> <INTO> target = ChangeTarget()
    <USING> source = TableRef() <ON> condition = WriteExpression()
    ( clause = MergeClause(target) { clauses.add(clause); } )+
    { return new WriteCommand.Change(target, source, null, condition, clauses); }
}

WriteCommand.Clause MergeClause(WriteCommand.Target target) :
{
    WriteCommand.Match match = WriteCommand.Match.BOTH;
    SqlNode condition = null;
    final RowAction action;
    SqlNodeList columns = new SqlNodeList(SqlParserPos.ZERO);
    final List<SqlNode> values = new ArrayList<SqlNode>();
    final SqlParserPos position;
}
{
    <WHEN>
    {
        position = getPos();
        if (!acceptAll("NOT", "MATCHED")) {
            expect("MATCHED");
        } else if (acceptAll("BY", "SOURCE")) {
            match = WriteCommand.Match.TARGET_ONLY;
        } else {
            acceptAll("BY", "TARGET");
            match = WriteCommand.Match.SOURCE_ONLY;
        }
    }
    [ <AND> condition = WriteExpression() ]
    <THEN>
    (
        LOOKAHEAD({ ${at(1, "INSERT")} })
        <IDENTIFIER> { action = RowAction.INSERT; }
        (
            <STAR>
        |
            LOOKAHEAD({ ${at(1, "DEFAULT")} })
            <IDENTIFIER> { expect("VALUES"); return WriteCommand.Clause.ofDefaults(match, condition, position); }
        |
            [ columns = ParenthesizedSimpleIdentifierList() ]
            <VALUES> <LPAREN> AddWriteExpression(values) ( <COMMA> AddWriteExpression(values) )* <RPAREN>
        )
    |
        LOOKAHEAD({ ${at(1, "DELETE")} })
        <IDENTIFIER> { action = RowAction.DELETE; }
    |
        LOOKAHEAD({ ${at(1, "UPDATE")} })
        <IDENTIFIER> { expect("SET"); action = RowAction.UPDATE; }
        ( <STAR> | AddAssignments(target, columns, values) )
    )
    { return new WriteCommand.Clause(match, condition, action, columns, values, position); }
}

void AddWriteExpression(List<SqlNode> values) :
{
    final SqlNode value;
}
{
    value = WriteExpression() { values.add(value); }
}

WriteCommand DropCommand() :
{
    final boolean ifExists;
    final SqlIdentifier name;
}
{
    <IDENTIFIER>
    (
        <TABLE> { ifExists = acceptAll("IF", "EXISTS"); }
        name = CompoundIdentifier() { return new WriteCommand.DropTable(name, ifExists); }
    |
        <IDENTIFIER> { ifExists = acceptAll("IF", "EXISTS"); }
        name = CompoundIdentifier()
        { return new WriteCommand.DropDatabase(name, ifExists, !accept("RESTRICT") && accept("CASCADE")); }
    )
}

WriteCommand CallCommand() :
{
    final SqlIdentifier procedure;
    final List<WriteCommand.Argument> arguments = new ArrayList<WriteCommand.Argument>();
}
{
    <IDENTIFIER> procedure = CompoundIdentifier() <LPAREN>
    [ LOOKAHEAD({ !${at(1, ")")} }) AddCallArgument(arguments) ( <COMMA> AddCallArgument(arguments) )* ] <RPAREN>
    { return new WriteCommand.Call(procedure, arguments); }
}

void AddCallArgument(List<WriteCommand.Argument> arguments) :
{
    SqlIdentifier name = null;
    final SqlNode value;
}
{
    [
        LOOKAHEAD({ getToken(2).kind == NAMED_ARGUMENT_ASSIGNMENT })
        ( <TABLE> { name = new SqlIdentifier(token.image, getPos()); } | name = SimpleIdentifier() )
        <NAMED_ARGUMENT_ASSIGNMENT>
    ]
    value = WriteExpression() { arguments.add(new WriteCommand.Argument(name, value)); }
}
