<#-- Our productions match most of their words by spelling, so that none of them is lost as a name. -->

<#function at ahead word>
  <#return 'getToken(${ahead}).image.equalsIgnoreCase("${word}")'>
</#function>

JAVACODE boolean accept(String word) {
    if (!getToken(1).image.equalsIgnoreCase(word)) {
        return false;
    }
    getNextToken();
    return true;
}

JAVACODE void expect(String word) {
    if (!accept(word)) {
        throw generateParseException();
    }
}

JAVACODE boolean acceptAll(String first, String second) {
    return getToken(2).image.equalsIgnoreCase(second) && accept(first) && accept(second);
}

JAVACODE boolean isName(Token word) {
    return word.kind == IDENTIFIER || word.kind == OWN_WORD_INFIX
        || word.kind == QUOTED_IDENTIFIER || word.kind == BACK_QUOTED_IDENTIFIER;
}

JAVACODE boolean acceptIfNotExists() {
    if (!acceptAll("IF", "NOT")) {
        return false;
    }
    expect("EXISTS");
    return true;
}

String OptionalComment() :
{
    String comment = null;
}
{
    [ LOOKAHEAD({ ${at(1, "COMMENT")} }) <IDENTIFIER> comment = OptionText() ]
    { return comment; }
}

JAVACODE boolean acceptTemporary() {
    return accept("TEMP") || accept("TEMPORARY");
}
