<#-- Inverted indexes, in the spellings of Doris and of Postgres. -->

JAVACODE boolean startsIndexCommand() {
    return (${at(1, "CREATE")} || ${at(1, "DROP")} || ${at(1, "BUILD")} || ${at(1, "SHOW")}) && ${at(2, "INDEX")}
        || ${at(1, "SHOW")} && (${at(2, "INDEXES")} || ${at(2, "KEYS")} || ${at(2, "KEY")});
}

JAVACODE IndexCommand AnyIndexCommand(String verb) {
    getNextToken();
    // Postgres must be asked to let writes go on meanwhile. Here they always do.
    if (${at(1, "CONCURRENTLY")} && !(${at(2, "ON")}) && getToken(2).kind != EOF) {
        getNextToken();
    }
    if (verb.equalsIgnoreCase("CREATE")) {
        final boolean ifNotExists = acceptIfNotExists();
        if (${at(1, "ON")}) {
            throw SqlError.invalid(getPos(), "An index needs a name, as in CREATE INDEX name ON table.");
        }
        final SqlIdentifier name = SimpleIdentifier();
        expect("ON");
        final SqlIdentifier table = CompoundIdentifier();
        return new IndexCommand.Create(table, new AlterClause.AddIndex(IndexBody(name), ifNotExists));
    }
    if (verb.equalsIgnoreCase("DROP")) {
        final boolean ifExists = acceptAll("IF", "EXISTS");
        final SqlIdentifier name = ColumnPath();
        return new IndexCommand.Drop(
            name.isSimple() && accept("ON") ? CompoundIdentifier() : null, new AlterClause.DropIndex(name, ifExists));
    }
    if (verb.equalsIgnoreCase("BUILD")) {
        final SqlIdentifier name = ${at(1, "ON")} ? null : SimpleIdentifier();
        expect("ON");
        final SqlIdentifier table = CompoundIdentifier();
        if (accept("PARTITION") || accept("PARTITIONS")) {
            throw SqlError.unsupported(getPos(), "BUILD INDEX of some partitions only");
        }
        return new IndexCommand.Build(table, name);
    }
    if (!accept("FROM") && !accept("IN")) {
        throw SqlError.invalid(getPos(), "Name a table, as in SHOW INDEX FROM table.");
    }
    final SqlIdentifier table = CompoundIdentifier();
    return new IndexCommand.Show(table.isSimple() && (accept("FROM") || accept("IN"))
        ? CompoundIdentifier().plus(table.getSimple(), table.getParserPosition())
        : table);
}

<#-- A column may be named index. Its type may have numbers in parentheses, or if it is nested, other types. -->
JAVACODE boolean startsIndexElement(int at) {
    if (!getToken(at).image.equalsIgnoreCase("INDEX")) {
        return false;
    }
    final String name = getToken(at + 1).image.toUpperCase(Locale.ROOT);
    return name.equals("IF")
        || getToken(at + 2).kind == USING
        || getToken(at + 2).kind == LPAREN
            && getToken(at + 3).kind != UNSIGNED_INTEGER_LITERAL
            && !List.of("MAP", "ROW", "STRUCT").contains(name);
}

<#-- What follows the word INDEX. -->
JAVACODE AlterClause.AddIndex IndexElement() {
    final boolean ifNotExists = acceptIfNotExists();
    return new AlterClause.AddIndex(IndexBody(SimpleIdentifier()), ifNotExists);
}

<#-- Postgres names the type before the list, and Doris after it. -->
JAVACODE Command.Index IndexBody(SqlIdentifier name) {
    final boolean typed = acceptIndexType();
    expect("(");
    final SqlNode target = WriteExpression();
    if (accept(",")) {
        throw new SqlError(
            ErrorKind.UNSUPPORTED, getPos(), "An index of several columns is not supported. Create one for each.");
    }
    expect(")");
    if (!typed && !acceptIndexType()) {
        throw new SqlError(
            ErrorKind.UNSUPPORTED, getPos(), "Only inverted indexes are supported. Add USING INVERTED for one.");
    }
    final List<Command.Option> properties = new ArrayList<Command.Option>();
    if (acceptAll("PROPERTIES", "(") || acceptAll("WITH", "(")) {
        do {
            AddTableOption(properties);
        } while (accept(","));
        expect(")");
    }
    final String comment = OptionalComment();
    if (accept("WHERE")) {
        throw SqlError.unsupported(getPos(), "An index with WHERE");
    }
    return new Command.Index(name, target, properties, comment);
}

JAVACODE boolean acceptIndexType() {
    if (!accept("USING")) {
        return false;
    }
    final String type = SimpleIdentifier().getSimple().toUpperCase(Locale.ROOT);
    if (!type.equals("INVERTED")) {
        throw new SqlError(
            ErrorKind.UNSUPPORTED, getPos(), "An index USING " + type + " is not supported. The only type is INVERTED.");
    }
    return true;
}
