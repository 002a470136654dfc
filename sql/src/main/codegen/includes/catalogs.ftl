<#-- The statements about catalogs. -->

JAVACODE boolean startsCatalogCommand() {
    return ${at(1, "CREATE")} && (${at(2, "CATALOG")} || ${at(2, "EXTERNAL")} && ${at(3, "CATALOG")})
        || ${at(1, "DROP")} && ${at(2, "CATALOG")}
        || ${at(1, "SHOW")} && ${at(2, "CATALOGS")}
        || (${at(1, "USE")} || ${at(1, "SET")}) && ${at(2, "CATALOG")} && getToken(3).kind != EOF
            && getToken(3).kind != SEMICOLON && getToken(3).kind != DOT;
}

Command CatalogCommand() :
{
    final SqlIdentifier name;
    final boolean optional;
    final List<Command.Option> properties = new ArrayList<Command.Option>();
}
{
    <CREATE> { accept("EXTERNAL"); expect("CATALOG"); optional = acceptIfNotExists(); }
    name = SimpleIdentifier() OptionalComment()
    { if (!accept("PROPERTIES")) { expect("WITH"); } }
    <LPAREN> AddProperty(properties) ( <COMMA> AddProperty(properties) )* <RPAREN>
    { return new Command.CreateCatalog(name, optional, properties); }
|
    LOOKAHEAD({ ${at(1, "SHOW")} })
    <IDENTIFIER> <IDENTIFIER> { return new Command.ShowCatalogs(); }
|
    LOOKAHEAD({ ${at(1, "DROP")} })
    <IDENTIFIER> <IDENTIFIER> { optional = acceptAll("IF", "EXISTS"); }
    name = SimpleIdentifier() { return new Command.DropCatalog(name, optional); }
|
    <IDENTIFIER> <IDENTIFIER> name = SimpleIdentifier() { return new Command.Use(name.plus("default", getPos())); }
}

void AddProperty(List<Command.Option> properties) :
{
    final String key;
    final SqlParserPos position;
    final String value;
}
{
    key = PropertyText() { position = getPos(); } <EQ> value = PropertyText()
    { properties.add(new Command.Option(key, value, position)); }
}

<#-- StarRocks writes these in double quotes. -->
String PropertyText() :
{
    final String text;
}
{
    text = SimpleStringLiteral() { return text; }
|
    ( <UNSIGNED_INTEGER_LITERAL> | <TRUE> | <FALSE> ) { return token.image.toLowerCase(Locale.ROOT); }
|
    text = Identifier() { return text; }
}
