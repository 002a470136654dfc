<#-- Types, in Paimon's spelling and in DuckDB's. -->

DeclaredType OwnType() :
{
    DeclaredType type;
}
{
    (
        LOOKAHEAD({ ${at(1, "ARRAY")} && ${at(2, "<")} })
        <IDENTIFIER> <LT> type = MemberType() <GT> { type = DeclaredType.array(type); }
    |
        <UNION> { type = null; throw SqlError.unsupported(getPos(), "The type UNION"); }
    |
        LOOKAHEAD({ ${at(1, "MAP")} })
        type = OwnMapType()
    |
        LOOKAHEAD({ ${at(1, "MULTISET")} })
        <IDENTIFIER> <LT> type = MemberType() <GT> { type = DeclaredType.multiset(type); }
    |
        LOOKAHEAD({ ${at(1, "ROW")} || ${at(1, "STRUCT")} })
        type = OwnRowType()
    |
        type = OwnScalarType()
    )
    (
        <#-- After VARIANT, a number in brackets is a subscript of the converted value. -->
        LOOKAHEAD({
            getToken(1).kind == LBRACKET && (getToken(2).kind == RBRACKET
                || getToken(2).kind == UNSIGNED_INTEGER_LITERAL && getToken(3).kind == RBRACKET
                    && !${at(0, "VARIANT")} && !${at(0, "JSON")})
        })
        <LBRACKET>
        (
            <RBRACKET> { type = DeclaredType.array(type); }
        |
            <UNSIGNED_INTEGER_LITERAL> { type = DeclaredType.array(type, token.image, getPos()); } <RBRACKET>
        )
    )*
    { return type; }
}

DeclaredType MemberType() :
{
    final DeclaredType type;
}
{
    type = OwnType() { return acceptAll("NOT", "NULL") ? type.notNull() : type; }
}

DeclaredType OwnMapType() :
{
    final DeclaredType key;
    final DeclaredType value;
}
{
    <IDENTIFIER>
    (
        <LT> key = MemberType() <COMMA> value = MemberType() <GT>
    |
        <LPAREN> key = MemberType() <COMMA> value = MemberType() <RPAREN>
    )
    { return DeclaredType.map(key, value); }
}

DeclaredType OwnRowType() :
{
    final List<DeclaredType.Member> members = new ArrayList<DeclaredType.Member>();
}
{
    ( <IDENTIFIER> | <ROW> )
    (
        <LT> AddMember(members) ( <COMMA> AddMember(members) )* <GT>
    |
        <LPAREN> AddMember(members) ( <COMMA> AddMember(members) )* <RPAREN>
    )
    { return DeclaredType.row(members); }
}

void AddMember(List<DeclaredType.Member> members) :
{
    final SqlIdentifier name;
    final DeclaredType type;
}
{
    name = SimpleIdentifier() [ <COLON> ] type = MemberType()
    {
        if (accept("DEFAULT")) {
            throw SqlError.unsupported(getPos(), "DEFAULT on a member of a ROW");
        }
        members.add(new DeclaredType.Member(name, type, OptionalComment()));
    }
}

DeclaredType OwnScalarType() :
{
    final String name;
    final SqlParserPos position;
    final List<String> sizes = new ArrayList<String>();
    boolean zoned = false;
}
{
    <IDENTIFIER>
    {
        name = token.image;
        position = getPos();
        if (${at(0, "DOUBLE")}) {
            accept("PRECISION");
        }
    }
    [
        LOOKAHEAD(2)
        <LPAREN> <UNSIGNED_INTEGER_LITERAL> { sizes.add(token.image); }
        [ <COMMA> <UNSIGNED_INTEGER_LITERAL> { sizes.add(token.image); } ] <RPAREN>
    ]
    {
        if (sizes.isEmpty() && (name.equalsIgnoreCase("DECIMAL") || name.equalsIgnoreCase("NUMERIC"))) {
            acceptAll("(", ")");
        }
        if (acceptAll("WITH", "LOCAL")) {
            expect("TIME");
            zoned = true;
        }
        zoned |= acceptAll("WITH", "TIME");
        if (zoned || acceptAll("WITHOUT", "TIME")) {
            expect("ZONE");
        }
        return DeclaredType.scalar(name, sizes, zoned, position);
    }
}
