<#-- ALTER TABLE, in the spellings of Flink, Spark and DuckDB. -->

WriteCommand AlterTableCommand() :
{
    final SqlIdentifier table;
    final SqlIdentifier name;
    final List<AlterClause> clauses = new ArrayList<AlterClause>();
    final WriteCommand command;
}
{
    <IDENTIFIER> <TABLE> table = CompoundIdentifier()
    (
        LOOKAHEAD({ ${at(1, "RENAME")} && ${at(2, "TO")} && !${at(3, "TO")} })
        <IDENTIFIER> <IDENTIFIER> name = CompoundIdentifier() { return new WriteCommand.RenameTable(table, name); }
    |
        LOOKAHEAD({ ${at(1, "DROP")} && (${at(2, "PARTITION")} && ${at(3, "(")} || ${at(4, "PARTITION")} && ${at(5, "(")}) })
        command = DropPartitions(table) { return command; }
    |
        AddAlterClauses(clauses) ( <COMMA> AddAlterClauses(clauses) )*
        { return new WriteCommand.AlterTable(table, clauses); }
    )
}

WriteCommand DropPartitions(SqlIdentifier table) :
{
    final boolean ifExists;
    final List<Map<SqlIdentifier, SqlNode>> partitions = new ArrayList<Map<SqlIdentifier, SqlNode>>();
    Map<SqlIdentifier, SqlNode> partition;
}
{
    <IDENTIFIER> { ifExists = acceptAll("IF", "EXISTS"); }
    {
        do {
            partition = OptionalPartition();
            if (partition.isEmpty()) {
                throw generateParseException();
            }
            partitions.add(partition);
        } while (accept(","));
        return new WriteCommand.DropPartitions(table, partitions, ifExists);
    }
}

JAVACODE void AddAlterClauses(List<AlterClause> clauses) {
    if (accept("ADD")) {
        if (startsIndexElement(1)) {
            getNextToken();
            clauses.add(IndexElement());
            return;
        }
        acceptColumnWord();
        final boolean ifNotExists = acceptIfNotExists();
        final boolean list = accept("(");
        do {
            clauses.add(AddedColumn(ifNotExists));
        } while (list && accept(","));
        closeList(list);
    } else if (${at(1, "DROP")} && ${at(2, "INDEX")} && isName(getToken(3))) {
        acceptAll("DROP", "INDEX");
        final boolean ifExists = acceptAll("IF", "EXISTS");
        clauses.add(new AlterClause.DropIndex(SimpleIdentifier(), ifExists));
    } else if (accept("DROP")) {
        acceptColumnWord();
        final boolean ifExists = acceptAll("IF", "EXISTS");
        final boolean list = accept("(");
        do {
            clauses.add(new AlterClause.Drop(ColumnPath(), ifExists));
        } while (!startsNextClause() && accept(","));
        closeList(list);
    } else if (accept("RENAME")) {
        acceptColumnWord();
        final SqlIdentifier name = ColumnPath();
        expect("TO");
        clauses.add(new AlterClause.Rename(name, SimpleIdentifier()));
    } else if (accept("MODIFY") || accept("ALTER")) {
        acceptColumnWord();
        final boolean list = accept("(");
        do {
            clauses.add(ModifiedColumn());
        } while (list && accept(","));
        closeList(list);
    } else if (accept("SET")) {
        accept("TBLPROPERTIES");
        final List<Command.Option> settings = new ArrayList<Command.Option>();
        expect("(");
        do {
            AddTableOption(settings);
        } while (accept(","));
        expect(")");
        clauses.add(new AlterClause.SetOptions(settings));
    } else {
        if (!acceptAll("UNSET", "TBLPROPERTIES")) {
            expect("RESET");
        }
        expect("(");
        do {
            clauses.add(new AlterClause.ResetOption(OptionText()));
        } while (accept(","));
        expect(")");
    }
}

<#-- In DROP a, b a lone name follows the comma, and in DROP a, ADD b INT more does. -->
JAVACODE boolean startsNextClause() {
    int end = 3;
    while (getToken(end).kind == DOT) {
        end += 2;
    }
    final int after = getToken(end).kind;
    return after != COMMA && after != RPAREN && after != SEMICOLON && after != EOF;
}

JAVACODE void acceptColumnWord() {
    if (!accept("COLUMN")) {
        accept("COLUMNS");
    }
}

JAVACODE void closeList(boolean list) {
    if (list) {
        expect(")");
    }
}

<#-- A column, or a member inside one, as in address.city. -->
JAVACODE SqlIdentifier ColumnPath() {
    SqlIdentifier path = SimpleIdentifier();
    while (accept(".")) {
        final SqlIdentifier member = SimpleIdentifier();
        path = path.plus(member.getSimple(), member.getParserPosition());
    }
    return path;
}

JAVACODE AlterClause AddedColumn(boolean ifNotExists) {
    final Command.Column column = ColumnDefinition(ColumnPath(), null);
    final boolean first = accept("FIRST");
    return new AlterClause.Add(column, ifNotExists, first, !first && accept("AFTER") ? SimpleIdentifier() : null);
}

JAVACODE AlterClause ModifiedColumn() {
    final SqlIdentifier name = ColumnPath();
    if (!name.isSimple()) {
        throw SqlError.unsupported(name.getParserPosition(), "Changing a member of a ROW, other than by ADD, DROP or RENAME,");
    }
    if (acceptAll("SET", "DEFAULT")) {
        return new AlterClause.SetDefault(name, WriteExpression());
    }
    if (acceptAll("DROP", "DEFAULT")) {
        return new AlterClause.SetDefault(name, null);
    }
    if (acceptAll("DROP", "NOT")) {
        expect("NULL");
        return new AlterClause.Modify(name, null, true, null);
    }
    if (acceptAll("SET", "NOT")) {
        expect("NULL");
        return new AlterClause.Modify(name, null, false, null);
    }
    acceptAll("SET", "DATA");
    accept("TYPE");
    final DeclaredType type = ${at(1, "COMMENT")} ? null : OwnType();
    final Boolean nullable = accept("NULL") ? Boolean.TRUE : acceptAll("NOT", "NULL") ? Boolean.FALSE : null;
    return new AlterClause.Modify(name, type, nullable, OptionalComment());
}
