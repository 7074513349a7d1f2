; What tells Windows of the program: the Start menu, Apps, kinds of file, and the user's Path.

!define SHORTCUT "$SMPROGRAMS\${TITLE}.lnk"

!macro AddKind KIND WORDS
  WriteRegStr HKCU "${CLASSES}\${ID}.${KIND}" "" "${WORDS}"
  WriteRegStr HKCU "${CLASSES}\${ID}.${KIND}\DefaultIcon" "" '"${PROGRAM}",0'
  WriteRegStr HKCU "${CLASSES}\${ID}.${KIND}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

!macro AddOwn SUFFIX KIND
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}" "" "${ID}.${KIND}"
!macroend

!macro RemoveOwn SUFFIX KIND
  ReadRegStr $1 HKCU "${CLASSES}\${SUFFIX}" ""
  ${If} $1 == "${ID}.${KIND}"
    DeleteRegValue HKCU "${CLASSES}\${SUFFIX}" ""
    DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${SUFFIX}"
  ${EndIf}
!macroend

; Tables only gain an entry under "Open with": Weka and Excel keep what is theirs.
!macro AddTable SUFFIX
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${ID}.Table" ""
!macroend

!macro RemoveTable SUFFIX
  DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${ID}.Table"
  DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids"
  DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${SUFFIX}"
!macroend

!macro EachSuffix VERB
  !insertmacro ${VERB}Own ".ewproject" Project
  !insertmacro ${VERB}Own ".ewmodel" Model
  !insertmacro ${VERB}Table ".arff"
  !insertmacro ${VERB}Table ".csv"
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function AddEntries
  CreateShortcut "${SHORTCUT}" "${PROGRAM}"
  WriteRegStr HKCU "${IN_APPS}" DisplayName "${TITLE}"
  WriteRegStr HKCU "${IN_APPS}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${IN_APPS}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${IN_APPS}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${IN_APPS}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr HKCU "${IN_APPS}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${IN_APPS}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${IN_APPS}" NoModify 1
  WriteRegDWORD HKCU "${IN_APPS}" NoRepair 1
  !insertmacro AddKind Project "${TITLE} project"
  !insertmacro AddKind Model "${TITLE} model"
  !insertmacro AddKind Table "Table"
  !insertmacro EachSuffix Add
  Call JoinPath
FunctionEnd

Function un.RemoveEntries
  Delete "${SHORTCUT}"
  DeleteRegKey HKCU "${CLASSES}\${ID}.Project"
  DeleteRegKey HKCU "${CLASSES}\${ID}.Model"
  DeleteRegKey HKCU "${CLASSES}\${ID}.Table"
  !insertmacro EachSuffix Remove
  DeleteRegKey HKCU "${IN_APPS}"
FunctionEnd

; Puts the user's Path in $1, and in $2 the same without this folder, between semicolons.
; NSIS would cut a long text short, so if the Path is long, the calling function ends here.
!macro ReadPath
  ClearErrors
  ReadRegStr $1 HKCU Environment Path
  ${If} ${Errors} ; There is none, or it is too long to read.
    StrCpy $3 0
    ClearErrors
    ${Do}
      EnumRegValue $2 HKCU Environment $3
      ${If} $2 == Path
        Return
      ${EndIf}
      IntOp $3 $3 + 1
    ${LoopUntil} $2 == ""
  ${EndIf}
  StrLen $3 ";$1;"
  IntOp $3 $3 + 2
  ${If} $3 >= ${NSIS_MAX_STRLEN}
    Return
  ${EndIf}
  ${WordReplace} ";$1;" ";$INSTDIR;" ";" "+" $2
!macroend

!macro WritePath TEXT
  ${If} "${TEXT}" == ""
    DeleteRegValue HKCU Environment Path
  ${Else}
    WriteRegExpandStr HKCU Environment Path "${TEXT}"
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; So that the command in a report runs as it is pasted.
Function JoinPath
  !insertmacro ReadPath
  StrLen $3 ";$1;$INSTDIR;"
  IntOp $3 $3 + 2
  ${If} $1 == ""
    !insertmacro WritePath $INSTDIR
  ${ElseIf} $2 == ";$1;"
  ${AndIf} $3 < ${NSIS_MAX_STRLEN}
    !insertmacro WritePath "$1;$INSTDIR"
  ${EndIf}
FunctionEnd

Function un.LeavePath
  !insertmacro ReadPath
  ${If} $2 != ";$1;"
    StrCpy $2 $2 -1 1
    !insertmacro WritePath $2
  ${EndIf}
FunctionEnd
