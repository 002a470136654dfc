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
    <LPAREN> AddTableOption(properties) ( <COMMA> AddTableOption(properties) )* <RPAREN>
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
