"""The characters that commands print."""

from texdeck.language.characters import MATH_SYMBOLS
from texdeck.reader.vocabulary import pairs, table

ACCENTS = {
    **dict(
        zip(
            "`'^~=u.\"rHv",
            "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c",
            strict=True,
        )
    ),
    **dict(zip("dckbt", "\u0323\u0327\u0328\u0331\u0361", strict=True)),
}
TEXT_SYMBOLS = {
    **{mark: mark for mark in "#$%&_{}"},
    **pairs("""
    ss=ß ae=æ AE=Æ oe=œ OE=Œ o=ø O=Ø aa=å AA=Å l=ł L=Ł i=ı j=j dh=ð DH=Ð th=þ TH=Þ dj=đ DJ=Đ ng=ŋ
    S=§ P=¶ dag=† ddag=‡ copyright=© pounds=£ euro=€ EUR=€ dots=… ldots=… textellipsis=… slash=/
    TeX=TeX LaTeX=LaTeX LaTeXe=LaTeX2e BibTeX=BibTeX XeTeX=XeTeX LuaTeX=LuaTeX textendash=–
    textemdash=— textquoteleft=‘ textquoteright=’ textquotedblleft=“ textquotedblright=” lq=‘ rq=’
    textquotesingle=' textquotedbl=" guillemotleft=« guillemotright=» guillemetleft=« og=«_ fg=_»
    guillemetright=» quotedblbase=„ flqq=« frqq=» ohm=Ω glqq=„ grqq=“ glq=‚ grq=‘ textdegree=°
    degree=° degres=° textcelsius=°C celsius=°C textmu=µ micro=µ textpm=± texttimes=× textminus=−
    textdiv=÷ textregistered=® texttrademark=™ textcopyright=© textsection=§ textdagger=†
    textdaggerdbl=‡ textbullet=• textperiodcentered=· textperthousand=‰ permil=‰ texteuro=€
    textsterling=£ textdollar=$ textyen=¥ textless=< textgreater=> textbar=| textbackslash=\\
    textasciitilde=~ texttildelow=~ hyp=- textasciicircum=^ textbraceleft={ textbraceright=}
    textexclamdown=¡ textquestiondown=¿ textonehalf=½ textonequarter=¼ textnumero=№ textrightarrow=→
    textleftarrow=← checkmark=✓ textalpha=α textbeta=β textgamma=γ textdelta=δ textkappa=κ
    textlambda=λ textDelta=Δ textohm=Ω ier=er iere=re ieme=e iemes=es no=n° No=N° numero=n° lbrack=[
    rbrack=] textasteriskcentered=* onedot=. eg=e.g. ie=i.e. etal=et_al. etc=etc. cf=cf. wrt=w.r.t.
    vs=vs. Eg=E.g. Ie=I.e. figurename=Figure tablename=Table appendixname=Appendix
    abstractname=Abstract
    """),
    "textunderscore": "_",
}
MATH_CHARACTERS = {
    **{name: character for character, name in reversed(MATH_SYMBOLS.items())},
    **{f"up{name}": character for character, name in MATH_SYMBOLS.items() if character.islower()},
    **pairs("""
    le=≤ ge=≥ ne=≠ to=→ gets=← times=× pm=± div=÷ cdot=· ast=* land=∧ lor=∨ neg=¬ lnot=¬ mid=|
    vert=| lvert=| rvert=| |=‖ lVert=‖ rVert=‖ lbrace={ rbrace=} lfloor=⌊ rfloor=⌋ lceil=⌈ rceil=⌉
    dots=… ldots=… dotsc=… dotsb=⋯ vdots=⋮ ddots=⋱ prime=′ dagger=† ddagger=‡ perp=⊥ varnothing=∅
    implies=⇒ iff=⇔ Longrightarrow=⇒ Longleftrightarrow=⇔ longleftarrow=← longmapsto=↦ colon=:
    hookrightarrow=↪ leadsto=⇝ rightsquigarrow=⇝ Uparrow=⇑ Downarrow=⇓ bigcup=∪ bigcap=∩ bigvee=∨
    bigwedge=∧ bigoplus=⊕ bigotimes=⊗ sqcup=⊔ sqcap=⊓ uplus=⊎ oint=∮ iint=∬ preceq=⪯ succeq=⪰
    subsetneq=⊊ sqsubseteq=⊑ varrho=ρ varpi=ϖ varkappa=κ Re=ℜ Im=ℑ aleph=ℵ angle=∠ backslash=∖
    coloneqq=≔ coloneq=≔ triangleq=≜ asymp=≍ llbracket=⟦ rrbracket=⟧ Box=□ sharp=♯ flat=♭ imath=ı
    jmath=j lt=< gt=> sun=⊙ earth=⊕ arcsec=″ arcmin=′ degr=° arcdeg=° micron=µm la=≲ ga=≳ bmod=mod
    rmd=d rme=e rmi=i dd=d varGamma=Γ varDelta=Δ varOmega=Ω varPhi=Φ varSigma=Σ Delta=Δ
    """),
}
MATH_ACCENTS = pairs("""
    hat=\u0302 widehat=\u0302 tilde=\u0303 widetilde=\u0303 bar=\u0304 overline=\u0304 dot=\u0307
    ddot=\u0308 check=\u030c breve=\u0306 vec=\u20d7 not=\u0338
""")
MATH_FONTS = table("""
    mathrm mathbf mathit mathsf mathtt mathcal mathbb mathfrak mathscr mathbbm mathds mathnormal
    boldsymbol bm pmb operatorname underline mathop mathrel mathbin mathord mathopen mathclose
    underbrace overbrace boxed ensuremath substack symbf overrightarrow
""")
MATH_SILENT = table("""
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr bigm limits
    nolimits textstyle scriptstyle scriptscriptstyle nonumber notag cal mit xspace mathstrut mkern
""")
FRACTIONS = table("frac dfrac tfrac cfrac nicefrac sfrac")
# An argument of these that is a bare macro needs braces once it is expanded.
ARITIES = {
    **dict.fromkeys((*MATH_ACCENTS.keys() - {"not"}, *MATH_FONTS, "sqrt", "text", "mbox"), 1),
    **dict.fromkeys(("emph", "textbf", "textit", "texttt", "textsc", "textrm", "textsf"), 1),
    **dict.fromkeys((*FRACTIONS - {"cfrac"}, "binom", "overset", "underset", "stackrel"), 2),
}
UNITS = pairs("""
    yocto=y zepto=z atto=a femto=f pico=p nano=n micro=µ milli=m centi=c deci=d hecto=h kilo=k
    mega=M giga=G tera=T peta=P exa=E kibi=Ki mebi=Mi gibi=Gi tebi=Ti meter=m metre=m second=s
    gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd hertz=Hz newton=N pascal=Pa joule=J
    watt=W coulomb=C volt=V farad=F ohm=Ω siemens=S weber=Wb tesla=T henry=H lumen=lm lux=lx
    becquerel=Bq gray=Gy sievert=Sv radian=rad steradian=sr degree=° degreeCelsius=°C celsius=°C
    minute=min hour=h day=d year=yr liter=L litre=L tonne=t electronvolt=eV dalton=Da angstrom=Å
    bar=bar barn=b bel=B decibel=dB percent=% bit=bit byte=B molar=M Molar=M arcsecond=″ arcminute=′
    hectare=ha per=/ squared=² cubed=³ um=µm us=µs ul=µl uL=µL ug=µg astronomicalunit=au parsec=pc
""")
# Commands for numbers and units, with their arguments: n is a number, u a unit.
QUANTITIES = pairs("""
    SI=nu qty=nu si=u unit=u num=n ang=n SIrange=nnu qtyrange=nnu numrange=nn numlist=n SIlist=nu
    qtylist=nu numprint=n nombre=n numproduct=n qtyproduct=nu
""")
DINGBATS = pairs("51=✓ 52=✓ 53=✗ 54=✗ 55=✗ 56=✗ 72=★ 108=● 110=■ 115=▲")
DINGBATS |= {str(start + n): str(n + 1) for start in (172, 182, 192, 202) for n in range(10)}
# These are set as one unit, from the source as it stands.
ATOMS = table("ce ch chem isotope ion ket bra braket abs norm") | FRACTIONS
