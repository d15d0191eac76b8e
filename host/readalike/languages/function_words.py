"""The words that hold Spanish and French sentences together, which wordnets leave out, with their English."""

from readalike.words import STOP_WORDS


def parse_glosses(groups: str) -> dict[str, str]:
    """Reads groups such as "of the=du des". An empty left side drops its words; _ joins those of a phrase."""
    pairs = (group.split("=") for group in groups.replace("\n", ";").split(";") if group.strip())
    return {word.replace("_", " "): english.strip() for english, foreign in pairs for word in foreign.split()}


FUNCTION_WORDS = {
    "es": parse_glosses("""
        the=el la los las; of=de; of the=del; to=a; to the=al; a=un una; some=unos unas algún alguno alguna
        some=algunos algunas; and=y e; or=o u; in=en; with=con; by=por; for=para; without=sin; on=sobre
        that=que ese esa eso aquel aquella aquello; this=este esta esto éste ésta; these=estos estas
        those=esos esas aquellos aquellas; =se lo le les; its=su sus; my=mi mis; your=tu tus; me=me mí; us=nos
        you=tú te ti usted ustedes vosotros; our=nuestro nuestra nuestros nuestras; i=yo; he=él; she=ella
        it=ello; they=ellos ellas; we=nosotros nosotras; not=no; nor=ni; yes=sí; if=si; but=pero sino
        as=como; how=cómo; what=qué; which=cual cuales cuál; who=quien quienes quién
        where=donde dónde
        whose=cuyo cuya cuyos cuyas; when=cuando cuándo; because=porque pues; although=aunque
        while=mientras; after=después
        between=entre; from=desde; until=hasta; towards=hacia; against=contra; during=durante; after=tras
        before=antes ante; according to=según; through=mediante; under=bajo; within=dentro
        more=más; less=menos; very=muy; so=tan así; also=también además; already=ya; still=aún todavía
        only=solo sólo solamente; even=incluso aun; then=entonces luego; now=ahora; here=aquí; there=allí ahí
        always=siempre; never=nunca; almost=casi; each=cada; all=todo toda todos todas; both=ambos ambas
        other=otro otra otros otras; same=mismo misma mismos mismas; much=mucho mucha tanto; such=tal tales
        many=muchos muchas; several=varios varias; few=pocos pocas; nothing=nada; something=algo; one=uno
        nobody=nadie; any=cualquier; no=ningún ninguna ninguno; is=es está sea; are=son están sean somos
        are=estamos eres estás; am=soy estoy; was=fue era estaba estuvo; were=fueron eran estaban
        be=ser estar; been=sido; being=siendo; will be=será serán; would be=sería; has=ha tiene haya
        had=había habían tenía tuvo tenían
        have=han he hemos haber tienen tener tengo tenemos; there is=hay; there was=hubo
        can=puede pueden puedo podemos; could=podría podrían pudo podía; must=debe deben; should=debería
        makes=hace; make=hacer hacen; made=hizo; said=dijo; says=dice; say=decir; goes=va; go=van ir vamos
    """),
    "fr": parse_glosses("""
        the=le la les l; of=de d des; of the=du; to=à; to the=au aux; a=un une; and=et; or=ou; in=en dans
        with=avec; by=par; for=pour; without=sans; on=sur; under=sous; at=chez; that=que qu cela ça celui
        that=celle; who=qui; what=quoi quel quelle quels quelles; which=dont lequel laquelle lesquels
        which=lesquelles; this=ce cet cette ceci ci; these=ces; those=ceux celles; it=c; =se s ne n y t
        its=son sa ses; their=leur leurs; my=mon ma mes; your=votre vos ta tes; our=notre nos; i=je j
        me=me m moi; you=tu te toi vous; he=il; she=elle; him=lui; they=ils elles; them=eux; we=nous on
        not=pas; nor=ni; no=non aucun aucune; yes=oui; if=si; but=mais; as=comme tant; how=comment; where=où
        when=quand lorsque lorsqu; because=car parce puisque; why=pourquoi; while=tandis; between=entre
        since=depuis dès; until=jusqu jusque; towards=vers; against=contre; during=pendant durant lors
        after=après; before=avant; according to=selon; among=parmi; more=plus; less=moins; very=très; too=trop
        thus=ainsi donc; also=aussi également; already=déjà; still=encore; only=seulement; then=alors puis
        then=ensuite; now=maintenant; here=ici; there=là; always=toujours; never=jamais; often=souvent
        almost=presque; each=chaque chacun; all=tout toute tous toutes; other=autre autres; same=même mêmes
        many=beaucoup; several=plusieurs; some=quelque quelques certains certaines; few=peu; nothing=rien
        such=tel telle tels telles; well=bien; however=cependant toutefois; is=est soit; am=suis; be=être
        are=sont sommes êtes soient; was=était fut étais; were=étaient furent; been=été; being=étant
        will be=sera seront; would be=serait; has=a ait; have=ont ai avons avez avoir; having=ayant
        had=avait avaient eu eut; would have=aurait; will have=aura; can=peut peuvent peux; must=doit doivent
        could=pourrait pu pouvait; must=faut; should=devrait; made=fait; make=faire font; said=dit; say=dire
        goes=va; go=vont aller
    """),
}

# The words that no topic is known by.
EMPTY_WORDS = {"en": STOP_WORDS, **{code: frozenset(words) for code, words in FUNCTION_WORDS.items()}}
